"""Work done in the browser: its rules and its changes to the record, without any HTTP."""
