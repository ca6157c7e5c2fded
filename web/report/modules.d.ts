// The build inlines style sheets.
declare module "*.css" {
  const text: string;
  export default text;
}
