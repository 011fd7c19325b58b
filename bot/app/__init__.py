"""What adapters call: start-up, the harness, scheduled jobs, the operator's views and evaluation."""
