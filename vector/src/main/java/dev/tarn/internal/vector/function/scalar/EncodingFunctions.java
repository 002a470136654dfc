package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.INTEGER;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARBINARY;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.function.Definition.Trait.NEVER_FAILS;
import static dev.tarn.internal.vector.function.Definition.Trait.SEES_NULLS;
import static dev.tarn.internal.vector.function.Definition.Trait.VOLATILE;
import static dev.tarn.internal.vector.function.Typing.returns;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Typing;
import dev.tarn.internal.vector.function.text.ByteArrays;
import dev.tarn.internal.vector.function.text.Hex;
import dev.tarn.internal.vector.function.text.RandomUuids;
import dev.tarn.internal.vector.function.text.TextBuilder;
import dev.tarn.internal.vector.function.text.Texts;
import java.security.DigestException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.zip.CRC32;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.codec.digest.MurmurHash3;

/** Hashes and encodings. They take text as its UTF-8 bytes. */
final class EncodingFunctions {
    private static final int MURMUR_SEED = 104_729;
    private static final int SHORTEST_ID = 8;
    private static final int SCATTERED_IDS = 1 << 16;
    private static final int[] SHA2_BITS = {224, 256, 384, 512};

    private EncodingFunctions() {}

    static void define(Library<KernelFactory> library) {
        library.section("Hashes and encodings");
        defineHashes(library);
        defineEncodings(library);
    }

    private static void defineHashes(Library<KernelFactory> library) {
        ofBytes(
                library.define("md5(bytes)", "The MD5 digest of text or binary, in hexadecimal.")
                        .example("md5('a')", "0cc175b9c0f1b6a831c399e269772661"),
                VARCHAR,
                site -> TextBuilder.kernel(digest(DigestUtils.getMd5Digest())));
        ofBytes(
                library.define("sha1(bytes)", "The SHA-1 digest.").example("left(sha1('a'), 8)", "86f7e437"),
                VARCHAR,
                site -> TextBuilder.kernel(digest(DigestUtils.getSha1Digest())));
        ofBytes(
                library.define("sha256(bytes)", "The SHA-256 digest.").example("left(sha256('a'), 8)", "ca978112"),
                VARCHAR,
                site -> TextBuilder.kernel(digest(DigestUtils.getSha256Digest())));
        library.define(
                        "sha2(text, bits)",
                        "The SHA-2 digest of 224, 256, 384 or 512 bits, where 0 means 256; NULL for another length.")
                .trait(NEVER_FAILS)
                .example("left(sha2('a', 512), 8)", "1f40fc92")
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> sha2());
        library.define(
                        "hash(value, …)",
                        "A fast 63-bit hash of any values, for sampling and bucketing. It differs between engines and may change between releases.")
                .trait(SEES_NULLS, NEVER_FAILS)
                .example("hash('a', 1) = hash('a', 1)", "true")
                .form(
                        arguments -> arguments.count() == 0 ? null : new Typing.Shape(arguments.types(), BIGINT),
                        site -> EncodingFunctions::hash);
        ofBytes(
                library.define("crc32(bytes)", "The CRC-32 checksum.").example("crc32('a')", "3904355907"),
                BIGINT,
                site -> crc32());
        ofBytes(
                library.define("murmur_hash3_32(bytes)", "MurmurHash3 with the seed that StarRocks and Doris use.")
                        .example("murmur_hash3_32('hello')", "1321743225"),
                INTEGER,
                site -> {
                    ByteArrays arrays = new ByteArrays();
                    return Kernels.longs(in -> murmur(arrays.copyOf(in)));
                });
        library.define("uuid()", "A random UUID, as text.")
                .trait(VOLATILE, NEVER_FAILS)
                .example("length(uuid())", "36")
                .form(returns(VARCHAR), site -> new RandomUuids());
        library.define(
                        "scatter_id(id[, min_length])",
                        "The id, unless it is NULL, blank or shorter than `min_length`, by default 8. Then one of 65,536 texts such as `~1234`, at random, so that such rows spread over all [buckets](ingest.md#skewed-buckets).")
                .trait(VOLATILE, SEES_NULLS, NEVER_FAILS)
                .example("scatter_id('a1b2c3d4')", "a1b2c3d4")
                .example("left(scatter_id(NULL), 1)", "~")
                .example("left(scatter_id('null', 16), 1)", "~")
                .form(returns(VARCHAR, VARCHAR), site -> TextBuilder.kernel(EncodingFunctions::scatter))
                .form(returns(VARCHAR, VARCHAR, BIGINT), site -> TextBuilder.kernel(EncodingFunctions::scatter));
    }

    private static void scatter(ArgumentRow in, TextBuilder out) {
        long least = in.count() == 1 || in.isNull(1) ? SHORTEST_ID : in.getLong(1);
        if (in.isNull(0) || Texts.trimmedLength(in, Character::isWhitespace) < Math.max(1, least)) {
            out.append('~').appendNumber(ThreadLocalRandom.current().nextInt(SCATTERED_IDS), 1);
        } else {
            out.append(in, 0);
        }
    }

    private static void defineEncodings(Library<KernelFactory> library) {
        ofBytes(
                        library.define("hex(bytes or integer)", "In hexadecimal.")
                                .alias("to_hex")
                                .example("hex('az')", "617A"),
                        VARCHAR,
                        site -> TextBuilder.kernel((in, out) -> Hex.encode(in, out)))
                .form(returns(VARCHAR, BIGINT), site -> Hex::encodeNumbers);
        library.define("unhex(text)", "The binary that hexadecimal digits spell.")
                .alias("from_hex")
                .example("unhex('617A')", "az")
                .form(
                        returns(VARBINARY, VARCHAR),
                        site -> TextBuilder.kernel((in, out) -> {
                            if (!Hex.decode(in, out)) {
                                throw new TarnException(ErrorKind.INVALID_DATA, cannotRead(in, "hexadecimal"));
                            }
                        }));
        ofBytes(
                library.define("to_base64(bytes)", "In Base64.")
                        .alias("base64")
                        .example("to_base64('tarn')", "dGFybg=="),
                VARCHAR,
                site -> toBase64());
        library.define("from_base64(text)", "The binary that Base64 spells.")
                .example("from_base64('dGFybg==')", "tarn")
                .form(returns(VARBINARY, VARCHAR), site -> fromBase64());
        library.define("encode(text)", "The UTF-8 bytes of text.")
                .trait(NEVER_FAILS)
                .example("encode('ä')", "\\xC3\\xA4")
                .form(returns(VARBINARY, VARCHAR), site -> Kernels.identity());
        library.define("decode(binary)", "The text that UTF-8 bytes spell.")
                .example("decode(unhex('C3A4'))", "ä")
                .form(returns(VARCHAR, VARBINARY), site -> Kernels.eachRow(Texts::decode));
    }

    private static Definition<KernelFactory> ofBytes(
            Definition<KernelFactory> function, Type result, KernelFactory kernel) {
        return function.trait(NEVER_FAILS)
                .form(returns(result, VARCHAR), kernel)
                .form(returns(result, VARBINARY), kernel);
    }

    static int murmur(ArgumentRow in) {
        return murmur(in.getBytes(0));
    }

    private static int murmur(byte[] bytes) {
        return MurmurHash3.hash32x86(bytes, 0, bytes.length, MURMUR_SEED);
    }

    private static void hash(List<Column> arguments, int rows, Vector out) {
        long[] hashes = new long[rows];
        Hashes.ofRows(new Batch(arguments, rows), hashes);
        LongVector results = (LongVector) out;
        int first = results.extend(rows);
        for (int row = 0; row < rows; row++) {
            // Mixed once more, or hash(x, 'a') would tell hash(x, 'b').
            results.set(first + row, Hashes.of(hashes[row]) & Long.MAX_VALUE);
        }
    }

    private static BiConsumer<ArgumentRow, TextBuilder> digest(MessageDigest digest) {
        ByteArrays arrays = new ByteArrays();
        byte[] result = new byte[digest.getDigestLength()];
        return (in, out) -> {
            digest.update(arrays.copyOf(in));
            try {
                digest.digest(result, 0, result.length);
            } catch (DigestException e) {
                throw new IllegalStateException("a digest is longer than it said", e);
            }
            Hex.encode(result, out);
        };
    }

    private static Kernel sha2() {
        List<BiConsumer<ArgumentRow, TextBuilder>> digests = Arrays.stream(SHA2_BITS)
                .mapToObj(bits -> digest(DigestUtils.getDigest("SHA-" + bits)))
                .toList();
        return TextBuilder.kernel((in, out) -> {
            int index = Arrays.binarySearch(SHA2_BITS, in.getLong(1) == 0 ? 256 : (int) Texts.clamp(in.getLong(1)));
            if (index < 0) {
                out.setNull();
            } else {
                digests.get(index).accept(in, out);
            }
        });
    }

    private static Kernel crc32() {
        ByteArrays arrays = new ByteArrays();
        CRC32 checksum = new CRC32();
        return Kernels.longs(in -> {
            checksum.reset();
            checksum.update(arrays.copyOf(in));
            return checksum.getValue();
        });
    }

    private static Kernel toBase64() {
        ByteArrays inputs = new ByteArrays();
        ByteArrays outputs = new ByteArrays();
        return TextBuilder.kernel((in, out) -> {
            byte[] encoded = outputs.ofLength(ByteSizes.checkLength((in.length(0) + 2L) / 3 * 4));
            out.append(encoded, Base64.getEncoder().encode(inputs.copyOf(in), encoded));
        });
    }

    private static Kernel fromBase64() {
        ByteArrays inputs = new ByteArrays();
        ByteArrays outputs = new ByteArrays();
        return TextBuilder.kernel((in, out) -> {
            byte[] decoded = outputs.ofLength(in.length(0));
            try {
                out.append(decoded, Base64.getDecoder().decode(inputs.copyOf(in), decoded));
            } catch (IllegalArgumentException e) {
                throw new TarnException(ErrorKind.INVALID_DATA, cannotRead(in, "Base64"), e);
            }
        });
    }

    private static String cannotRead(ArgumentRow in, String encoding) {
        return "Cannot read " + ValueText.quote(in.getString(0)) + " as " + encoding;
    }
}
