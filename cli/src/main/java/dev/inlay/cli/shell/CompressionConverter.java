package dev.inlay.cli.shell;

import dev.inlay.codec.Compression;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the value of {@code --compression}. */
public final class CompressionConverter implements ITypeConverter<Compression> {
    @Override
    public Compression convert(String text) {
        try {
            return Compression.parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
