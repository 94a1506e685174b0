package dev.inlay.format.write;

import dev.inlay.format.footer.FooterBytes;
import dev.inlay.format.footer.FooterMemory;
import dev.inlay.format.footer.ThriftFileMetadata;
import dev.inlay.metadata.FileMetadata;
import java.util.Arrays;

/**
 * The footer of a file that has just been written, not parsed yet.
 *
 * @param bytes those that end the file, with the footer's length and the magic
 */
@SuppressWarnings("ArrayRecordComponent")
public record WrittenFooter(byte[] bytes, long fileSize) {
    /** What reading the file's footer would give. The limits for files of others do not apply. */
    public FileMetadata parse(String fileName) {
        byte[] thrift = Arrays.copyOf(bytes, bytes.length - FooterBytes.TRAILER_BYTES);
        FooterBytes footer = new FooterBytes(fileName, thrift, fileSize - bytes.length, Integer.MAX_VALUE);
        return new ThriftFileMetadata(footer, Integer.MAX_VALUE, new FooterMemory(Integer.MAX_VALUE, 0, null), null);
    }
}
