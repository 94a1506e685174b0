package dev.inlay.cli.shell;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a positive size such as {@code 256MB}, {@code 1.5GiB} or {@code 64k}. Every unit is a power of 1024. */
public final class SizeConverter implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        Matcher size = Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?(?:([kmgt])i?)?b?")
                .matcher(text.toLowerCase(Locale.ROOT));
        if (size.matches()) {
            int shift = size.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
            BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1L << shift));
            if (bytes.toBigInteger().bitLength() < Long.SIZE && bytes.longValue() > 0) {
                return bytes.longValue();
            }
        }
        throw new TypeConversionException("'" + text + "' is not a size such as 256MB");
    }
}
