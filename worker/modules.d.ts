// The build inlines these files.
declare module "*.yaml" {
  const content: unknown;
  export default content;
}

declare module "*.css" {
  const text: string;
  export default text;
}
