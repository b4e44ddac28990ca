"""Reading tables and settings, and writing files so that an interrupted run leaves nothing half done."""
