"""Making what students are given: sheets, PDFs, exam variants and banks for an LMS."""
