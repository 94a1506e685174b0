/** Avro files in and out. */
module dev.inlay.avro {
    requires transitive dev.inlay;
    requires org.apache.avro;
    requires org.apache.commons.compress;

    exports dev.inlay.avro;
}
