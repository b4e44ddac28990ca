"""What is made of the marks: results, the class report, gradebooks and the history."""
