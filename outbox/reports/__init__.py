"""Words: the messages for each service, and what hosts are told of a failure."""
