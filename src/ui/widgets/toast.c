#include "ui/widgets/toast.h"

#include <glib/gi18n.h>

#define SHOWN_MS 5000

typedef struct {
  char *text;
  char *label;      /* of its button */
  char *action;     /* or NULL */
  GVariant *target; /* or NULL */
} Message;

struct _SkewToast {
  GtkWidget parent_instance;
  GQueue messages; /* the first is shown */
  guint expiry;
  GtkWidget *label, *button;
};

G_DEFINE_FINAL_TYPE(SkewToast, skew_toast, GTK_TYPE_WIDGET)

static void
free_message(gpointer data)
{
  Message *message = data;
  g_free(message->text);
  g_free(message->label);
  g_free(message->action);
  g_clear_pointer(&message->target, g_variant_unref);
  g_free(message);
}

/* It stays for someone who is about to press a button. */
static gboolean
expire(gpointer self)
{
  if (!(gtk_widget_get_state_flags(self) & (GTK_STATE_FLAG_PRELIGHT | GTK_STATE_FLAG_FOCUS_WITHIN)))
    skew_toast_dismiss(self);
  return G_SOURCE_CONTINUE;
}

static void
show_first(SkewToast *self)
{
  const Message *message = g_queue_peek_head(&self->messages);

  g_clear_handle_id(&self->expiry, g_source_remove);
  gtk_widget_set_visible(GTK_WIDGET(self), message != NULL);
  if (!message)
    return;
  gtk_label_set_text(GTK_LABEL(self->label), message->text);
  gtk_button_set_label(GTK_BUTTON(self->button), message->label ? message->label : "");
  gtk_widget_set_visible(self->button, message->action != NULL);
  self->expiry = g_timeout_add(SHOWN_MS, expire, self);
}

void
skew_toast_show_action(SkewToast *self, const char *text, const char *label, const char *action,
                       GVariant *target)
{
  const Message *last = g_queue_peek_head(&self->messages);
  Message *message = g_new(Message, 1);

  *message = (Message){g_strdup(text), g_strdup(label), g_strdup(action),
                       target ? g_variant_ref_sink(target) : NULL};
  if (last && !last->action)
    free_message(g_queue_pop_head(&self->messages));
  g_queue_push_head(&self->messages, message);
  show_first(self);
}

void
skew_toast_show(SkewToast *self, const char *text)
{
  skew_toast_show_action(self, text, NULL, NULL, NULL);
}

gboolean
skew_toast_dismiss(SkewToast *self)
{
  if (g_queue_is_empty(&self->messages))
    return FALSE;
  free_message(g_queue_pop_head(&self->messages));
  show_first(self);
  return TRUE;
}

static void
activate(SkewToast *self)
{
  Message *message = g_queue_pop_head(&self->messages);

  if (!message)
    return;
  show_first(self);
  if (message->action)
    gtk_widget_activate_action_variant(GTK_WIDGET(self), message->action, message->target);
  free_message(message);
}

static void
skew_toast_dispose(GObject *object)
{
  SkewToast *self = SKEW_TOAST(object);
  g_clear_handle_id(&self->expiry, g_source_remove);
  g_queue_clear_full(&self->messages, free_message);
  for (GtkWidget *child; (child = gtk_widget_get_first_child(GTK_WIDGET(self)));)
    gtk_widget_unparent(child);
  G_OBJECT_CLASS(skew_toast_parent_class)->dispose(object);
}

static void
skew_toast_class_init(SkewToastClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = skew_toast_dispose;
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
  /* This gives it libadwaita's look. */
  gtk_widget_class_set_css_name(widget_class, "toast");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_ALERT);
}

static void
skew_toast_init(SkewToast *self)
{
  GtkWidget *close_button =
      g_object_new(GTK_TYPE_BUTTON, "icon-name", "window-close-symbolic", "tooltip-text",
                   _("Dismiss"), "has-frame", FALSE, "focus-on-click", FALSE, NULL);

  self->label = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "margin-start", 6,
                             "margin-end", 6, NULL);
  self->button =
      g_object_new(GTK_TYPE_BUTTON, "use-underline", TRUE, "focus-on-click", FALSE, NULL);
  gtk_widget_add_css_class(self->label, "heading");
  gtk_widget_add_css_class(close_button, "circular");
  gtk_widget_set_parent(self->label, GTK_WIDGET(self));
  gtk_widget_set_parent(self->button, GTK_WIDGET(self));
  gtk_widget_set_parent(close_button, GTK_WIDGET(self));
  g_signal_connect_swapped(self->button, "clicked", G_CALLBACK(activate), self);
  g_signal_connect_swapped(close_button, "clicked", G_CALLBACK(skew_toast_dismiss), self);
  g_object_set(self, "visible", FALSE, "halign", GTK_ALIGN_CENTER, "valign", GTK_ALIGN_END, NULL);
}
