import { type CSSVariablesResolver, createTheme } from "@mantine/core";

const FONTS =
  'Inter, -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Noto Sans", "PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC", sans-serif';

export const theme = createTheme({
  primaryColor: "iris",
  primaryShade: { light: 7, dark: 6 },
  colors: {
    iris: [
      "#f1f1fe",
      "#e2e1fc",
      "#c7c5f8",
      "#aeabf5",
      "#9490f0",
      "#7c76ea",
      "#645ce3",
      "#5048d9",
      "#433bbd",
      "#373198",
    ],
    gray: [
      "#f8f8fa",
      "#f1f2f5",
      "#e7e8ed",
      "#dcdee5",
      "#cbced7",
      "#9a9fad",
      "#666c7c",
      "#4b505e",
      "#31353f",
      "#1b1d24",
    ],
    dark: [
      "#e6e7ec",
      "#bfc2cc",
      "#979baa",
      "#6e7281",
      "#343742",
      "#282a33",
      "#1f2128",
      "#17181e",
      "#111217",
      "#0c0d10",
    ],
  },
  black: "#1b1d24",
  fontFamily: FONTS,
  headings: {
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.5rem", lineHeight: "1.3" }, h2: { fontSize: "0.9375rem", lineHeight: "1.5" } },
  },
  defaultRadius: "md",
  shadows: { xs: "0 1px 2px rgb(20 22 40 / 4%)", md: "0 8px 28px rgb(20 22 40 / 12%)" },
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Badge: {
      defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 600, fz: 12, lts: 0, px: 7, flex: "none" },
    },
    Checkbox: { defaultProps: { radius: "sm" } },
    InputWrapper: {
      defaultProps: { withAsterisk: false, inputWrapperOrder: ["label", "input", "description", "error"] },
    },
    Menu: { defaultProps: { shadow: "md" } },
    Modal: {
      defaultProps: { radius: "lg", padding: "lg", overlayProps: { backgroundOpacity: 0.45, blur: 2 } },
      styles: { title: { fontWeight: 650 } },
    },
    Paper: { defaultProps: { radius: 12 } },
    Table: { defaultProps: { horizontalSpacing: "md", verticalSpacing: 10, borderColor: "var(--line)" } },
  },
});

export const cssVariables: CSSVariablesResolver = ({ colors }) => ({
  variables: { "--glow": "radial-gradient(60rem 28rem at 50% 0, var(--mantine-primary-color-light), transparent)" },
  light: {
    "--canvas": "#fbfbfc",
    "--surface": "#fff",
    "--sunken": "#f5f5f8",
    "--line": colors.gray[2],
    "--mantine-color-gray-light": "rgb(100 108 140 / 8%)",
    // Mantine's own text on these tints is too pale to read.
    "--mantine-color-yellow-light-color": "#8a5300",
    "--mantine-color-orange-light-color": "#b03a08",
    "--mantine-color-teal-light-color": "#06714f",
    "--mantine-color-red-light-color": colors.red[9],
    "--mantine-color-blue-light-color": colors.blue[9],
    "--mantine-color-grape-light-color": colors.grape[9],
  },
  dark: {
    "--canvas": colors.dark[8],
    "--surface": colors.dark[7],
    "--sunken": colors.dark[9],
    "--line": colors.dark[5],
    "--mantine-color-gray-light": "rgb(160 168 200 / 9%)",
  },
});
