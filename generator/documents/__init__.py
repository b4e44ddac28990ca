"""What people read: sheets, solutions and feedback, as pages and as PDF."""
