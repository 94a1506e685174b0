package dev.inlay.test.fuzz;

import dev.inlay.format.Footer;
import dev.inlay.io.InputFile;
import dev.inlay.metadata.ByteRange;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A file that Inlay wrote, and copies of it in which one part is changed while all others can still be found. */
final class SoundFile {
    private static final List<String> INDEX_OFFSETS = List.of("4.1.4", "4.1.6", "4.1.3.14");
    private static final String CHECKSUM = "4";

    final byte[] bytes;
    final List<StoredPage> pages;
    final int footerOffset;

    SoundFile(byte[] bytes) throws IOException {
        this.bytes = bytes;
        this.pages = StoredPage.in(bytes);
        this.footerOffset = (int) Footer.read(InputFile.of(bytes)).footerOffset();
    }

    byte[] footer() {
        return Arrays.copyOfRange(bytes, footerOffset, bytes.length - 8);
    }

    /** Page indexes and bloom filters. */
    List<ByteRange> indexes() {
        return pages.stream()
                .map(StoredPage::chunk)
                .distinct()
                .flatMap(chunk ->
                        Stream.of(chunk.offsetIndexRange(), chunk.columnIndexRange(), chunk.bloomFilterRange()))
                .filter(Objects::nonNull)
                .toList();
    }

    byte[] slice(long offset, int length) {
        return Arrays.copyOfRange(bytes, (int) offset, (int) offset + length);
    }

    byte[] withFooter(Predicate<ThriftNumber> which, ToLongFunction<ThriftNumber> value) {
        return withEnd(new byte[0], set(footer(), which, value));
    }

    /** The new index goes behind all data, since its length may differ. */
    byte[] withIndex(ByteRange old, byte[] index) {
        List<ThriftNumber> numbers = ThriftNumber.in(footer());
        int at = 0;
        while (numbers.get(at).value() != old.offset()
                || !INDEX_OFFSETS.contains(numbers.get(at).path())) {
            at++;
        }
        byte[] footer = numbers.get(at + 1).set(footer(), index.length, 1);
        return withEnd(index, numbers.get(at).set(footer, footerOffset, 1));
    }

    /** The checksum gives up the bytes that the new value needs. Only if it has too few is the body overwritten. */
    byte[] withHeader(StoredPage page, String path, int value) {
        byte[] header = slice(page.offset(), page.header().headerSize());
        byte[] changed = set(header, number -> number.path().equals(path), number -> value);
        ThriftNumber checksum = ThriftNumber.in(changed).stream()
                .filter(number -> number.path().equals(CHECKSUM))
                .findFirst()
                .orElseThrow();
        changed = checksum.set(changed, 0, checksum.end() - checksum.start() + header.length - changed.length);
        byte[] file = bytes.clone();
        System.arraycopy(changed, 0, file, page.offset(), changed.length);
        return file;
    }

    byte[] withEnd(byte[] moreData, byte[] footer) {
        return ByteBuffer.allocate(footerOffset + moreData.length + footer.length + 8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(bytes, 0, footerOffset)
                .put(moreData)
                .put(footer)
                .putInt(footer.length)
                .put(bytes, 0, 4)
                .array();
    }

    static byte[] set(byte[] struct, Predicate<ThriftNumber> which, ToLongFunction<ThriftNumber> value) {
        List<ThriftNumber> numbers = ThriftNumber.in(struct);
        for (int i = numbers.size() - 1; i >= 0; i--) {
            ThriftNumber number = numbers.get(i);
            struct = which.test(number) ? number.set(struct, value.applyAsLong(number), 1) : struct;
        }
        return struct;
    }
}
