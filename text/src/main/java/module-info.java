/** CSV and JSON in and out, with type inference. */
module dev.inlay.text {
    requires transitive dev.inlay;
    requires tools.jackson.core;

    exports dev.inlay.text;
}
