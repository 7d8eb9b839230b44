"""What decides which code runs, and with what: options, configuration and orchestrators."""
