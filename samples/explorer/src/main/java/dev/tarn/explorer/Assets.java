package dev.tarn.explorer;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The page's files, all from the class path. A path is looked up in this list, and never opened as given. */
final class Assets {
    private static final String SCRIPT = "text/javascript; charset=utf-8";

    private static final List<String> MODULES = List.of(
            "app", "common", "events", "timeline", "charts", "search", "address", "lines", "histogram", "facets");

    private static final Map<String, Asset> BY_PATH = Map.of(
            "/", new Asset("index.html", "text/html; charset=utf-8"),
            "/style.css", new Asset("style.css", "text/css; charset=utf-8"),
            "/search.css", new Asset("search.css", "text/css; charset=utf-8"),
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
        return MODULES.stream()
                .map(module -> module + ".js")
                .filter(file -> path.equals("/" + file))
                .findAny()
                .map(file -> new Asset(file, SCRIPT))
                .or(() -> Optional.ofNullable(BY_PATH.get(path)));
    }
}
