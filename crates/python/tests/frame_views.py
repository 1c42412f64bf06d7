"""What some data was read as, in plain values."""

import concepta


def view(data, **options):
    """The attributes in order, and each object's name with its attributes."""
    context = concepta.read(data, **options)
    return list(context.attributes), [(name, set(row)) for name, row in context.rows()]


def objects(data, **options):
    return [name for name, _ in view(data, **options)[1]]
