"""What some data was read as, in plain values."""

import concepta


def view(data, **options):
    """The attributes in order, and each object's name with its attributes."""
    context = concepta.read(data, **options)
    rows = {name: set() for name in context.objects}
    for attribute in context.attributes:
        for name in context.extent([attribute]):
            rows[name].add(attribute)
    return list(context.attributes), [(name, rows[name]) for name in context.objects]


def objects(data, **options):
    return list(concepta.read(data, **options).objects)
