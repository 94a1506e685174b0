package dev.inlay.avro;

/** Reads and writes Avro's container files. */
public final class Avro {
    private Avro() {}
}
