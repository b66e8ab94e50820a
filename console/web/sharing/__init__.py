"""The guests' app, the process that serves it, and the owner's page that opens and revokes it."""
