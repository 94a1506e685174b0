package dev.inlay.format.footer;

import dev.inlay.format.Footer;
import dev.inlay.format.thrift.CompactReader;
import dev.inlay.metadata.FileMetadata;
import dev.inlay.schema.StoredSchema;

/** A file's schema as its footer spells it, before legacy lists and maps are resolved. */
public final class SpelledSchema {
    private static final int SCHEMA_FIELD = 2;

    private SpelledSchema() {}

    public static StoredSchema of(byte[] file, FileMetadata footer) {
        CompactReader in = new CompactReader(file, (int) footer.footerOffset(), file.length);
        for (int id = in.firstField(); id != SCHEMA_FIELD; id = in.nextField(id)) {
            in.skip();
        }
        FooterMemory memory = new FooterMemory(Footer.DEFAULT_MAX_BYTES, footer.footerSize(), null);
        return new SchemaElements(in, Footer.DEFAULT_MAX_DEPTH, memory).schema;
    }
}
