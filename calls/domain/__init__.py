"""One file for each subject: its reads, its writes, its events and its wording."""
