package dev.tarn.explorer;

import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The page's files, all from the class path. A path is looked up in this list, and never opened as given. */
final class Assets {
    private static final String SCRIPT = "text/javascript; charset=utf-8";

    private static final Map<String, Asset> BY_PATH = Map.of(
            "/", new Asset("index.html", "text/html; charset=utf-8"),
            "/style.css", new Asset("style.css", "text/css; charset=utf-8"),
            "/app.js", new Asset("app.js", SCRIPT),
            "/common.js", new Asset("common.js", SCRIPT),
            "/timeline.js", new Asset("timeline.js", SCRIPT),
            "/charts.js", new Asset("charts.js", SCRIPT),
            "/echarts.js", new Asset("/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.min.js", SCRIPT));

    record Asset(String resource, String mediaType) {
        byte[] read() throws IOException {
            try (InputStream in = Objects.requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
                return in.readAllBytes();
            }
        }
    }

    private Assets() {}

    static Optional<Asset> at(String path) {
        return Optional.ofNullable(BY_PATH.get(path));
    }
}
