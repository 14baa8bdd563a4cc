"""Every kind of change that both games have. `services.change.emit` stores one."""
