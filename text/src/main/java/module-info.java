/** CSV and JSON in and out, with type inference. */
module dev.inlay.text {
    requires transitive dev.inlay;

    exports dev.inlay.text;
}
