package dev.tarn.internal.vector.data.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;

/** Checks what the build's LimitInlining has made of the classes. */
class PerValueTest {
    private static final String PADDING_END = "325: athrow";

    @Test
    void aLoopIsTooLongToInlineUnlessItIsMarkedAndSmallMethodsAreLeftAlone() throws URISyntaxException {
        List<String> methods = disassemble(Buffer.class);
        assertThat(named("lastBytesAt", methods)).contains(PADDING_END);
        assertThat(named("isEqual", methods)).doesNotContain(PADDING_END);
        assertThat(named("getLong", methods)).doesNotContain(PADDING_END);
    }

    private static List<String> disassemble(Class<?> type) throws URISyntaxException {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text);
        Path classes =
                Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
        ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(out, out, "-c", "-p", "-cp", classes.toString(), type.getName());
        return List.of(text.toString().split("\\R\\R"));
    }

    private static String named(String name, List<String> methods) {
        return methods.stream()
                .filter(method -> method.contains(" " + name + "("))
                .findFirst()
                .orElseThrow();
    }
}
