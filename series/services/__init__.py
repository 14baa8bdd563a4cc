"""Every write: lock the series' row, read it afresh, check, change and emit."""
