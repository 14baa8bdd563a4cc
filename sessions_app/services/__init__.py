"""The only writers. Each change is one function and one transaction: see `change.changing`."""
