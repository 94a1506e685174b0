/** Protocol Buffers messages as rows. */
@SuppressWarnings("requires-transitive-automatic")
module dev.inlay.protobuf {
    requires transitive dev.inlay;
    requires transitive com.google.protobuf;

    exports dev.inlay.protobuf;
}
