"""What can cross the wire between judge and runner, and how it is compared and shown."""
