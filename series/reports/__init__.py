"""Words, calendars and spreadsheets, made from what the queries give."""
