package dev.inlay.text;

/** Stands in a hint for a value that the user has to choose. */
enum Placeholder {
    TYPE,
    TEXT,
    MARK,
    ORDER,
    PATTERN
}
