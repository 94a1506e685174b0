/** CSV and JSON in and out, with type inference. */
module dev.inlay.text {
    requires transitive dev.inlay;
    requires de.siegmar.fastcsv;
    requires org.apache.commons.compress;
    requires org.apache.commons.io;
    requires tools.jackson.core;

    exports dev.inlay.text;
}
