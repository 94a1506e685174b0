package dev.inlay.text;

/** Reads and writes CSV and TSV. */
public final class Csv {
    private Csv() {}
}
