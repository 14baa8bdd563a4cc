"""What the benchmarks of a running site share: servers, browsers, phones and targets."""
