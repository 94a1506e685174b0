package dev.inlay.text;

/** Reads and writes JSON: a line for each row, or one array of them. */
public final class Json {
    private Json() {}
}
