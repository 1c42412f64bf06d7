//! The spellings of a time.

use concepta_io::scale::{Clock, DateOrder, TimeError, time_zone};

fn parse(clock: &Clock, text: &str) -> Result<String, TimeError> {
    clock.parse(text.as_bytes()).map(|time| time.to_string())
}

#[test]
fn one_instant_in_many_spellings() {
    for text in [
        "2024-01-31T19:30:00Z",
        "2024-01-31 19:30:00",
        " 2024-01-31T19:30 ",
        "20240131T193000Z",
        "2024-02-01T01:00:00+05:30",
        "2024-01-31 14:30:00 -0500",
        "2024-01-31 19:30:00.000 UTC",
        "2024-01-31T20:30[Europe/Paris]",
        "2024/1/31 19:30",
        "1/31/2024 7:30:00 PM",
        "31.01.2024 19:30",
        "31-Jan-24 19:30",
        "January 31st, 2024, 7:30pm",
        "Wed, 31 Jan 2024 19:30:00 GMT",
        "31/Jan/2024:20:30:00 +0100",
        "1706729400",
        "1706729400.0",
        "1706729400000",
        "1706729400000000000",
    ] {
        assert_eq!(parse(&Clock::default(), text).as_deref(), Ok("2024-01-31T19:30:00Z"), "{text}");
    }
}

#[test]
fn what_is_no_time() {
    for text in [
        "",
        "soon",
        "45322",
        "19:30",
        "2024-02-30",
        "2024-01-31 24:30:00",
        "13/13/2024",
        "1.2.3",
        "2024-01-31 19:30 EST",
        "2024-01-31 13:00 pm",
        "9999999999999999999999",
    ] {
        assert_eq!(parse(&Clock::default(), text), Err(TimeError::Unreadable), "{text}");
    }
}

#[test]
fn the_order_of_day_and_month_is_never_guessed() {
    for text in ["01/02/2024", "1/2/24"] {
        let ordered = |order| parse(&Clock::default().order(order), text);
        assert_eq!(ordered(None), Err(TimeError::Ambiguous));
        assert_eq!(ordered(Some(DateOrder::DayFirst)).unwrap(), "2024-02-01T00:00:00Z");
        assert_eq!(ordered(Some(DateOrder::MonthFirst)).unwrap(), "2024-01-02T00:00:00Z");
    }
}

#[test]
fn a_zone_applies_only_to_times_that_have_none() {
    let paris = Clock::new(time_zone("Europe/Paris").unwrap());
    for (text, utc) in [
        ("2024-07-01 12:00:00", "2024-07-01T10:00:00Z"),
        ("2024-07-01 12:00:00Z", "2024-07-01T12:00:00Z"),
        ("2024-03-31 02:30:00", "2024-03-31T01:30:00Z"),
        ("2024-10-27 02:30:00", "2024-10-27T00:30:00Z"),
    ] {
        assert_eq!(parse(&paris, text).unwrap(), utc);
    }
    let india = Clock::new(time_zone("+05:30").unwrap());
    assert_eq!(parse(&india, "2024-01-02").unwrap(), "2024-01-01T18:30:00Z");
}
