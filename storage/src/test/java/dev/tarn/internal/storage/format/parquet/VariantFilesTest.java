package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.cast.VariantPrinter;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shredded values that only other writers make, and damaged ones. Bytes are given in hex. */
class VariantFilesTest {
    private static final String NO_KEYS = "010000";

    /** The shape of {@code {"a": 1}}. */
    private static final String OBJECT =
            "optional group typed_value { required group a { optional binary value; optional int64 typed_value; } }";

    private final Reading reading = new Reading();

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        reading.close();
    }

    private static Binary bytes(String hex) {
        return Binary.fromConstantByteArray(HexFormat.of().parseHex(hex));
    }

    /** Writes {@code {"a": ["x", null], "b": true}} and {@code true} in turn, with no checksums. */
    static Path writeEachForm(Path file) {
        String fields = """
                optional group v (VARIANT(1)) { required binary metadata; optional binary value;
                  optional group typed_value { required group a { optional binary value;
                    optional group typed_value (LIST) { repeated group list {
                      required group element { optional binary value; optional binary typed_value (STRING); } } } } } }""";
        return TestFiles.write(file, fields, 6, settings -> settings.withPageWriteChecksumEnabled(false), (row, n) -> {
            Group variant = row.addGroup("v").append("metadata", bytes("11020001026162"));
            variant.append("value", bytes(n % 2 == 0 ? "020101000104" : "04"));
            if (n % 2 == 0) {
                Group list = variant.addGroup("typed_value").addGroup("a").addGroup("typed_value");
                list.addGroup("list").addGroup("element").append("typed_value", "x");
                list.addGroup("list").addGroup("element").append("value", bytes("00"));
            }
        });
    }

    private Path file(String typed, String metadata, Consumer<Group> filler) {
        return TestFiles.write(
                directory.resolve("f.parquet"),
                "optional group v (VARIANT(1)) { required binary metadata; optional binary value; %s }"
                        .formatted(typed),
                1,
                (row, n) -> filler.accept(row.addGroup("v").append("metadata", bytes(metadata))));
    }

    private Path objectFile(String metadata, String value, String encodedField, Long typedField) {
        return file(OBJECT, metadata, variant -> {
            if (value != null) {
                variant.append("value", bytes(value));
            }
            if (typedField != null) {
                Group field = variant.addGroup("typed_value").addGroup("a").append("typed_value", typedField);
                if (encodedField != null) {
                    field.append("value", bytes(encodedField));
                }
            }
        });
    }

    private String json(Path file) {
        VariantReader reader = new VariantReader();
        int at = reader.read((Bytes) reading.rows(reading.open(file)).get(0).get(0));
        return new VariantPrinter(ZoneOffset.UTC).format(reader, at);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "int32 typed_value (INTEGER(8,true))           | -7         | -7",
                "int32 typed_value (DECIMAL(5,2))              | 150        | 1.50",
                "int64 typed_value (TIME(MICROS,false))        | 1000001    | \"00:00:01.000001\"",
                "int64 typed_value (TIMESTAMP(NANOS,false))    | 1000000001 | \"1970-01-01 00:00:01.000000001\"",
                "binary typed_value (DECIMAL(30,1))            | ff85       | -12.3",
                "fixed_len_byte_array(16) typed_value (UUID)   | 00112233445566778899aabbccddeeff | \"00112233-4455-6677-8899-aabbccddeeff\""
            })
    void readsEachTypeOfColumn(String declaration, String stored, String expected) {
        Path file = file("optional " + declaration + ";", NO_KEYS, variant -> {
            switch (declaration.split(" ", 2)[0]) {
                case "int32" -> variant.append("typed_value", Integer.parseInt(stored));
                case "int64" -> variant.append("typed_value", Long.parseLong(stored));
                default -> variant.append("typed_value", bytes(stored));
            }
        });
        assertThat(json(file)).isEqualTo(expected);
    }

    /** The last metadata lacks the shredded key. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "010000         |              |   | null",
                "01020001026261 | 020100000104 | 1 | {\"a\":1,\"b\":true}",
                "0101000162     | 020100000104 | 1 | {\"a\":1,\"b\":true}"
            })
    void joinsTypedFieldsWithTheOthers(String metadata, String value, Long typedField, String expected) {
        assertThat(json(objectFile(metadata, value, null, typedField))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "01         | 00           |    |   | its metadata is cut short",
                "020000     | 00           |    |   | version 2",
                "010000     | 1801         |    |   | a value is cut short",
                "010000     | 020105000104 |    | 1 | key is not in its metadata",
                "0101000161 | 04           |    | 1 | both a value and a typed_value",
                "0101000161 |              | 04 | 1 | both a value and a typed_value",
                "0101000161 | 020100000104 |    | 1 | both shredded and not"
            })
    void damageIsRefusedWithTheNameOfTheFile(
            String metadata, String value, String encodedField, Long typedField, String reason) {
        Path file = objectFile(metadata, value, encodedField, typedField);
        assertThatThrownBy(() -> json(file))
                .isInstanceOf(TarnException.class)
                .hasMessageContainingAll(file.toString(), reason);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "optional group typed_value { optional int32 a; }                           | has no value",
                "optional group typed_value { required group a { optional int32 value; } }  | not binary"
            })
    void aGroupOfAnotherFormIsRefused(String typed, String reason) {
        Path file = file(typed, NO_KEYS, variant -> variant.append("value", bytes("00")));
        assertThatThrownBy(() -> json(file))
                .isInstanceOf(TarnException.class)
                .hasMessageContainingAll(file.toString(), reason);
    }
}
