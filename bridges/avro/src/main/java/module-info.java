/** Avro files in and out. */
module dev.inlay.avro {
    requires transitive dev.inlay;

    exports dev.inlay.avro;
}
