#import "style.typ"

// Typst reuses the layout of equal content, but content remembers where in the file it stood.
// Evaluated here, the same source is equal on every student's sheet.
#let reused(source) = eval(source, mode: "markup", scope: dictionary(style))
