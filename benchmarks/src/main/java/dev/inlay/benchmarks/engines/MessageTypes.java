package dev.inlay.benchmarks.engines;

import dev.inlay.schema.Schema;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** The schemas of generated tables in parquet-java's terms, which are also Trino's. */
public final class MessageTypes {
    private MessageTypes() {}

    public static MessageType of(Schema schema) {
        return MessageTypeParser.parseMessageType(schema.toString());
    }
}
