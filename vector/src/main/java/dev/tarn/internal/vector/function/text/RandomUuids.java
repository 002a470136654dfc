package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Makes UUIDs of version 4. Their bits are AES's key stream under a random key, which is as hard to guess as
 * {@link SecureRandom}'s own output and many times quicker.
 */
public final class RandomUuids implements Kernel {
    private static final int BYTES = 16;
    private static final byte[] ZEROS = new byte[16 * BYTES];
    private static final SecureRandom KEYS = new SecureRandom();

    private final Cipher stream;
    private final ByteBuffer random = ByteBuffer.allocate(ZEROS.length).limit(0);

    public RandomUuids() {
        byte[] key = new byte[BYTES];
        KEYS.nextBytes(key);
        try {
            stream = Cipher.getInstance("AES/CTR/NoPadding");
            stream.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new IvParameterSpec(new byte[BYTES]));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this JVM has no AES", e);
        }
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        TextBuilder text = new TextBuilder(out);
        for (int row = 0; row < rows; row++) {
            if (!random.hasRemaining()) {
                refill();
            }
            text.appendWord(Hex.digits(random.getInt(), 'a'), Long.BYTES);
            appendGroups(Hex.digits((random.getInt() & ~0xF0_0000) | 0x40_0000, 'a'), text);
            appendGroups(Hex.digits((random.getInt() & ~0xC0) | 0x80, 'a'), text);
            text.appendWord(Hex.digits(random.getInt(), 'a'), Long.BYTES);
            text.finish();
        }
    }

    private void refill() {
        try {
            stream.update(ZEROS, 0, ZEROS.length, random.clear().array());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("a key stream is longer than its input", e);
        }
    }

    private static void appendGroups(long digits, TextBuilder text) {
        text.appendWord(digits << Byte.SIZE | '-', 1 + Integer.BYTES);
        text.appendWord(digits >>> Integer.SIZE << Byte.SIZE | '-', 1 + Integer.BYTES);
    }
}
