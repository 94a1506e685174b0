/** Avro's objects and files, in and out. */
@SuppressWarnings("requires-transitive-automatic")
module dev.inlay.avro {
    requires transitive dev.inlay;
    requires transitive org.apache.avro;
    requires org.apache.commons.compress;

    exports dev.inlay.avro;
}
