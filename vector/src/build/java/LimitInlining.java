import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.CodeSizeEvaluator;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * A step of the build that keeps HotSpot from inlining Tarn's loops and larger methods, unless they are marked {@code @PerValue}.
 *
 * <p>The optimizing compiler copies into a method all that it calls often, and its time grows much faster than the result. Left alone, it
 * compiles each loop again for every caller on the way down from the scheduler, and again whenever one of them meets a new type. Meanwhile
 * queries run in slow, profiling code. A library can set no flag and may not use the JDK's {@code DontInline}, but no method of more than
 * 325 bytes is ever inlined. So this pads methods with code that cannot be reached. It changes nothing that they do.
 */
public final class LimitInlining {
    /** HotSpot's default for {@code FreqInlineSize}. */
    private static final int LARGEST_INLINED_BYTES = 325;

    /** Accessors and other small helpers stay as they are. */
    private static final int SMALL_BYTES = 60;

    private LimitInlining() {}

    /** Rewrites the classes below a directory. A second run changes nothing. */
    public static void main(String[] arguments) throws IOException {
        try (Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                rewrite(file);
            }
        }
    }

    private static void rewrite(Path file) throws IOException {
        ClassNode type = new ClassNode();
        new ClassReader(Files.readAllBytes(file)).accept(type, 0);
        List<MethodNode> chosen = type.methods.stream()
                .filter(method -> !isPerValue(type.invisibleAnnotations) && needsPadding(method))
                .toList();
        if (!chosen.isEmpty()) {
            chosen.forEach(LimitInlining::pad);
            ClassWriter writer = new ClassWriter(0);
            type.accept(writer);
            Files.write(file, writer.toByteArray());
        }
    }

    /** An inlined constructor often spares the allocation. */
    private static boolean needsPadding(MethodNode method) {
        return !method.name.startsWith("<")
                && !isPerValue(method.invisibleAnnotations)
                && size(method) <= LARGEST_INLINED_BYTES
                && (size(method) > SMALL_BYTES || hasLoop(method.instructions));
    }

    private static boolean isPerValue(List<AnnotationNode> annotations) {
        return annotations != null && annotations.stream().anyMatch(each -> each.desc.endsWith("/PerValue;"));
    }

    private static int size(MethodNode method) {
        CodeSizeEvaluator size = new CodeSizeEvaluator(null);
        method.accept(size);
        return size.getMinSize();
    }

    private static boolean hasLoop(InsnList code) {
        for (AbstractInsnNode instruction : code) {
            if (instruction instanceof JumpInsnNode jump && code.indexOf(jump.label) < code.indexOf(jump)) {
                return true;
            }
        }
        return false;
    }

    /** Even dead code is verified, so it gets a frame of its own and ends in a throw. */
    private static void pad(MethodNode method) {
        int missing = LARGEST_INLINED_BYTES - size(method);
        method.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
        for (int i = 0; i < missing; i++) {
            method.visitInsn(Opcodes.NOP);
        }
        method.visitInsn(Opcodes.ATHROW);
        method.maxStack = Math.max(1, method.maxStack);
    }
}
