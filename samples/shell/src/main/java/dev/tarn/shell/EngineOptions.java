package dev.tarn.shell;

import dev.tarn.Tarn;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments with which every command opens a warehouse. */
final class EngineOptions {
    @Parameters(paramLabel = "WAREHOUSE", description = "The warehouse's directory, or s3://BUCKET/PREFIX.")
    private String warehouse = "";

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A setting, such as memory_limit=1GiB. May be repeated.")
    private Map<String, String> settings = new LinkedHashMap<>();

    Tarn.Builder builder() {
        Tarn.Builder builder = Tarn.builder(warehouse);
        settings.forEach(builder::set);
        return builder;
    }
}
