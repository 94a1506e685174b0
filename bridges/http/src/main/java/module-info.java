/** Files on web servers, read by range requests through the JDK's HTTP client. */
module dev.inlay.http {
    requires transitive dev.inlay.core;
    requires transitive java.net.http;

    exports dev.inlay.http;
}
