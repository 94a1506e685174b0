package dev.inlay.test.fuzz;

import dev.inlay.metadata.ByteRange;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** The ways in which a mutation run damages a file. */
enum Mutation {
    /** One bit under a page's checksum. */
    PAGE_BIT,
    PAGE_BYTES,
    ANY_BITS,
    /** Loses the end, or a piece before the footer. */
    CUT,
    HEADER_NUMBER,
    INDEX_NUMBER,
    FOOTER_NUMBERS,
    /** All the footer's numbers that have one value, so that counts which must agree still do. */
    EQUAL_FOOTER_NUMBERS;

    private static final List<Long> EXTREMES = List.of(
            0L,
            -1L,
            1L << 16,
            1L << 24,
            // Less than the memory budget of a 256 MiB heap, and more than one array there can have.
            180L << 20,
            1L << 30,
            Integer.MAX_VALUE - 200L,
            (long) Integer.MAX_VALUE,
            (long) Integer.MIN_VALUE,
            1L << 32,
            1L << 40,
            Long.MAX_VALUE,
            Long.MIN_VALUE);

    byte[] apply(SoundFile file, Random random) {
        StoredPage page = pick(
                file.pages.stream().filter(any -> any.end() > any.bodyStart()).toList(), random);
        byte[] copy = file.bytes.clone();
        return switch (this) {
            case PAGE_BIT -> flip(copy, page.bodyStart(), page.end(), 1, random);
            case PAGE_BYTES -> {
                // Mostly at the start, where the encodings keep their counts and widths.
                int size = page.header().compressedSize();
                int from = page.bodyStart() + random.nextInt(random.nextBoolean() ? size : Math.min(size, 12));
                int value = pick(List.of(0, 0x7F, 0x80, 0xFF, 0xFF, random.nextInt()), random);
                Arrays.fill(copy, from, Math.min(page.end(), from + random.nextInt(1, 6)), (byte) value);
                yield copy;
            }
            case ANY_BITS -> flip(copy, 0, copy.length, random.nextInt(1, 5), random);
            case CUT -> {
                int from = random.nextInt(copy.length);
                int to = from >= file.footerOffset || random.nextBoolean()
                        ? copy.length
                        : random.nextInt(from, file.footerOffset) + 1;
                System.arraycopy(copy, to, copy, from, copy.length - to);
                yield Arrays.copyOf(copy, from + copy.length - to);
            }
            case HEADER_NUMBER -> {
                ThriftNumber number = pick(
                        ThriftNumber.in(file.slice(page.offset(), page.header().headerSize())), random);
                yield file.withHeader(page, number.path(), (int) other(number, random));
            }
            case INDEX_NUMBER -> {
                ByteRange range = pick(file.indexes(), random);
                yield file.withIndex(range, change(file.slice(range.offset(), range.length()), 1, random));
            }
            case FOOTER_NUMBERS -> file.withEnd(new byte[0], change(file.footer(), random.nextInt(1, 4), random));
            case EQUAL_FOOTER_NUMBERS -> {
                ThriftNumber one = pick(ThriftNumber.in(file.footer()), random);
                long value = other(one, random);
                yield file.withFooter(number -> number.signed() && number.value() == one.value(), number -> value);
            }
        };
    }

    private static byte[] flip(byte[] bytes, int from, int to, int count, Random random) {
        for (int i = 0; i < count; i++) {
            bytes[random.nextInt(from, to)] ^= (byte) (1 << random.nextInt(8));
        }
        return bytes;
    }

    /** Picks by path first, so that the schema's few numbers are hit as often as the chunks' many. */
    private static byte[] change(byte[] struct, int count, Random random) {
        List<ThriftNumber> numbers = ThriftNumber.in(struct);
        List<String> paths = numbers.stream().map(ThriftNumber::path).distinct().toList();
        List<ThriftNumber> chosen = random.ints(count, 0, paths.size())
                .mapToObj(path -> numbers.stream()
                        .filter(number -> number.path().equals(paths.get(path)))
                        .toList())
                .map(alike -> pick(alike, random))
                .toList();
        return SoundFile.set(struct, chosen::contains, number -> other(number, random));
    }

    private static long other(ThriftNumber number, Random random) {
        return switch (random.nextInt(5)) {
            case 0 -> number.value() + (random.nextBoolean() ? 1 : -1);
            case 1 -> random.nextInt(12);
            case 2 -> random.nextBoolean() ? number.value() * 2 : number.value() / 2;
            default -> pick(EXTREMES, random);
        };
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
