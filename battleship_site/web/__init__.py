"""What every request passes through, the error pages and the health check."""
