package dev.tarn.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/** Drives the explorer on the demo's lake in headless Chromium. */
@Tag("slow")
class BrowserTest extends InBrowser {
    private static final String VIEW = "section:not([hidden]) ";

    @BeforeAll
    static void start() throws IOException {
        Script.of(Files.readString(ROOT.resolve("samples/shell/src/main/resources/dev/tarn/shell/demo.sql")))
                .statements()
                .forEach(tarn::execute);
        tarn.execute("INSERT INTO user_device VALUES (?, 'odd', ?, '20260301')", "o'brien", MARKUP);
        explorer = new Explorer(tarn, Names.USUAL, 0);
    }

    @BeforeEach
    void open() {
        browser.get("about:blank");
        browser.get(explorer.address().toString());
        await(() -> !texts("#types label").isEmpty());
    }

    @Test
    void searchesFiltersAndPages() throws IOException {
        String newest = "SELECT event_time FROM app_log WHERE device_id IN (%s) %s ORDER BY 1 DESC LIMIT 25 OFFSET %d";
        String all = "'device-7', 'device-1007', 'device-2007'";
        search("user-7");
        awaitTimes(newest.formatted(all, "", 0));
        assertThat(texts("#devices label")).containsExactly("device-1007ios", "device-2007web", "device-7android");
        assertThat(status())
                .matches("Events 1 to 25, and there are older ones · [\\d.,]+ ms · skipped 2\\d\\d of 22\\d files.*");
        find("#events li:nth-child(3) summary").click();
        assertThat(find("#events details[open] dl").getText()).contains("duration_ms");
        photograph("timeline");

        find("#older").click();
        awaitTimes(newest.formatted(all, "", 25));
        find("#newer").click();
        awaitTimes(newest.formatted(all, "", 0));

        find("[name=device][value=device-7]").click();
        find("[name=type][value=launch]").click();
        set("[name=to]", "2026-03-03T00:00");
        awaitTimes(
                newest.formatted("'device-1007', 'device-2007'", "AND event_type = 'launch' AND ds < '20260303'", 0));
        assertThat(find("#pager").isDisplayed()).isFalse();
    }

    @Test
    void unknownUserIsSaidToBe() {
        search("user-7");
        await(() -> !texts("#events li").isEmpty());
        search("' OR 1 = 1 --");
        await(() -> status().startsWith("No devices are known for “' OR 1 = 1 --”"));
        assertThat(texts("#events li")).isEmpty();
    }

    @Test
    void markupInTheLogStaysText() {
        tarn.execute(
                "INSERT INTO app_log VALUES (TIMESTAMP '2026-03-01 10:00:00', 'odd', ?, ?, 1, 'INFO', 'odd', '20260301')",
                MARKUP,
                MARKUP);
        try {
            search("o'brien");
            await(() -> texts("#events b").equals(List.of(MARKUP)));
            assertThat(texts("#events dd")).contains(MARKUP);
            showChart("trend");
            assertThat(texts(VIEW + "svg text")).contains(MARKUP);
            assertThat(browser.findElements(By.tagName("img"))).isEmpty();
            assertThat(browser.getTitle()).isEqualTo("Tarn log explorer");
        } finally {
            tarn.execute("DELETE FROM app_log WHERE device_id = 'odd'");
        }
    }

    @Test
    void searchesTheMessages() throws IOException {
        find("nav a[href='#search']").click();
        await(() -> !texts("#lines li").isEmpty());
        browser.switchTo().activeElement().sendKeys("timeout upstream 超时", Keys.TAB, "An");
        String lines = figure("SELECT count(*) FROM app_log WHERE regexp_matches(message, 'Timeout|upstream|超时')");
        await(() -> find("#histogram .status").getText().startsWith(lines + " lines")
                && texts("[aria-busy=true]").isEmpty());
        assertThat(texts("#facets legend")).containsExactly("event_type", "level", "page");
        assertThat(texts("#lines mark")).contains("Timeout", "upstream", "超时");
        photograph("search");

        browser.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", 390, "height", 1100, "deviceScaleFactor", 1, "mobile", false));
        try {
            await(() -> texts("#facets[open]").isEmpty());
            assertThat(browser.executeScript(
                            "return document.documentElement.scrollWidth - document.documentElement.clientWidth"))
                    .isEqualTo(0L);
            photograph("search-phone");
        } finally {
            browser.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }

        String order = column("SELECT max(regexp_extract(message, 'ORD[0-9]+')) FROM app_log WHERE event_type = 'pay'")
                .get(0);
        find("[name=words]").clear();
        find("[name=words]").sendKeys(order, Keys.ENTER);
        await(() -> texts("#lines summary mark").equals(List.of(order, order)));
        // Only the index can rule files out for a word.
        assertThat(find("#lines .status").getText())
                .matches("Lines 1 to 2 · [\\d.,]+ ms · skipped 22\\d of 22\\d files · read .*");
    }

    @Test
    void drawsEventsOverTime() throws IOException {
        showChart("trend");
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log") + " events");
        assertThat(texts(VIEW + "svg text")).contains("launch", "pay");
        photograph("trend");

        set(VIEW + "[name=unit]", "minute");
        await(() -> find(VIEW + "pre").getText().contains("\"minute\""));
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log") + " events");
    }

    @Test
    void drawsAFunnel() throws IOException {
        showChart("funnel");
        set(VIEW + "label:nth-child(3) select", "view_item");
        await(() -> texts(VIEW + "svg text").contains("2. view_item"));
        String devices = "SELECT count(DISTINCT device_id) FROM app_log";
        assertThat(status())
                .startsWith(
                        "%s of %s devices".formatted(figure(devices + " WHERE event_type = 'pay'"), figure(devices)));
        assertThat(texts(VIEW + "svg text")).contains("1. launch", "4. pay");
        assertThat(find(VIEW + "pre").getText()).contains("window_funnel(?, ?");
        photograph("funnel");

        set(VIEW + "[name=minutes]", "0");
        await(() -> status().startsWith("0 of "));
    }

    @Test
    void drawsRetention() throws IOException {
        showChart("retention");
        String first = figure("SELECT count(DISTINCT device_id) FROM app_log WHERE ds = '20260301'");
        assertThat(texts(VIEW + "svg text")).contains("2026-03-01  (" + first + ")", "100%", "Day 13");
        photograph("retention");
    }

    @Test
    void retentionHasEveryCohortAndZeroForADayWithoutReturns() {
        tarn.execute("""
                INSERT INTO app_log SELECT TIMESTAMP '2026-01-01 10:00:00' + n * INTERVAL 1 DAY, 'once-' || n, 'launch', '/', 1, 'INFO', NULL, '20260101'
                FROM range(30) AS r(n)""");
        try {
            set("[name=to]", "2026-02-01T00:00");
            showChart("retention");
            List<String> labels = texts(VIEW + "svg text");
            assertThat(status()).startsWith("30 devices");
            assertThat(labels).filteredOn(label -> label.endsWith("  (1)")).hasSize(30);
            assertThat(labels).filteredOn("0%"::equals).hasSize(17 * 13 + 12 * 13 / 2);
        } finally {
            tarn.execute("DELETE FROM app_log WHERE ds = '20260101'");
        }
    }

    @Test
    void pathsCountEveryJourney() {
        showChart("paths");
        set(VIEW + "[name=by]", "page");
        await(() -> texts(VIEW + "[name=step] option").contains("/"));
        set(VIEW + "[name=step]", "/");
        await(() -> texts(VIEW + "svg text").containsAll(List.of("/", "(other)")));
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log WHERE page = '/'") + " journeys");

        // What enters a node before the last depth leaves it, or ends there.
        assertThat(browser.executeScript("""
                const {links} = echarts.getInstanceByDom(document.querySelector(arguments[0])).getOption().series[0];
                const total = (end, node) => links.filter(link => link[end] === node).reduce((sum, link) => sum + link.value, 0);
                return links.map(link => link.source).filter(node => JSON.parse(node)[0] > 0 && total('source', node) !== total('target', node));
                """, VIEW + ".chart")).isEqualTo(List.of());
    }

    @Test
    void drawsPaths() throws IOException {
        showChart("paths");
        assertThat(texts(VIEW + "svg text")).contains("launch", "search", "view_item", "(end)");
        photograph("paths");

        set(VIEW + "[name=direction]", "before");
        set(VIEW + "[name=step]", "pay");
        await(() -> texts(VIEW + "svg text").containsAll(List.of("pay", "checkout"))
                && !texts(VIEW + "svg text").contains("(end)"));
        assertThat(status()).startsWith(figure("SELECT count(*) FROM app_log WHERE event_type = 'pay'") + " journeys");
    }

    private static void search(String user) {
        find("#user").clear();
        find("#user").sendKeys(user, Keys.ENTER);
    }

    private static void showChart(String view) {
        find("nav a[href='#" + view + "']").click();
        await(() -> !texts("[data-view=" + view + "][aria-busy=false] svg text").isEmpty());
    }

    private static void set(String selector, String value) {
        browser.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('change', {bubbles: true}))",
                find(selector),
                value);
    }

    private static void awaitTimes(String sql) {
        List<String> expected = column(sql);
        assertThat(expected).isNotEmpty();
        await(() -> texts("#events time").equals(expected));
    }

    private static String status() {
        return find(VIEW + ".status").getText();
    }
}
