"""From files to the record: `sources` → `texts` → `matching` and `timetable` → `intake` → `merging`."""
